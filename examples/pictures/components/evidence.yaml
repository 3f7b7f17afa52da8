# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: evidence
# Description: Split each photograph into segments, and find those whose blurring changes its class.
# Inputs:
#    photos: system.Dataset
#    project: system.Artifact
# Outputs:
#    evidence: system.Dataset
#    gallery: system.Dataset
#    skipped: system.Dataset
components:
  comp-evidence:
    executorLabel: exec-evidence
    inputDefinitions:
      artifacts:
        photos:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        project:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
    outputDefinitions:
      artifacts:
        evidence:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        gallery:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        skipped:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-evidence:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - evidence
        - --disable_artifact_previews
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef evidence(\n    project: Input[Artifact],\n    photos: Input[Dataset],\n\
          \    evidence: Output[Dataset],\n    skipped: Output[Dataset],\n    gallery:\
          \ Output[Dataset],\n) -> None:\n    \"\"\"Split each photograph into segments,\
          \ and find those whose blurring changes its class.\"\"\"\n    from plainwhy.kubeflow.tasks\
          \ import run_stage\n\n    run_stage(\"evidence\", project, photos=photos,\
          \ evidence=evidence, skipped=skipped, gallery=gallery)\n\n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: evidence
root:
  dag:
    outputs:
      artifacts:
        evidence:
          artifactSelectors:
          - outputArtifactKey: evidence
            producerSubtask: evidence
        gallery:
          artifactSelectors:
          - outputArtifactKey: gallery
            producerSubtask: evidence
        skipped:
          artifactSelectors:
          - outputArtifactKey: skipped
            producerSubtask: evidence
    tasks:
      evidence:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-evidence
        inputs:
          artifacts:
            photos:
              componentInputArtifact: photos
            project:
              componentInputArtifact: project
        taskInfo:
          name: evidence
  inputDefinitions:
    artifacts:
      photos:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      project:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
  outputDefinitions:
    artifacts:
      evidence:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      gallery:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      skipped:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
