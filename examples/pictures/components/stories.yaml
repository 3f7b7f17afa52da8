# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: stories
# Description: Tell what blurring did, have the LLM guess why, and check both.
# Inputs:
#    evidence: system.Dataset
#    gallery: system.Dataset
#    project: system.Artifact
# Outputs:
#    out: system.Dataset
components:
  comp-stories:
    executorLabel: exec-stories
    inputDefinitions:
      artifacts:
        evidence:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        gallery:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        project:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-stories:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stories
        - --disable_artifact_previews
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stories(project: Input[Artifact], evidence: Input[Dataset], gallery:\
          \ Input[Dataset], out: Output[Dataset]) -> None:\n    \"\"\"Tell what blurring\
          \ did, have the LLM guess why, and check both.\"\"\"\n    from plainwhy.kubeflow.tasks\
          \ import run_stage\n\n    run_stage(\"stories\", project, evidence=evidence,\
          \ gallery=gallery, out=out)\n\n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: stories
root:
  dag:
    outputs:
      artifacts:
        out:
          artifactSelectors:
          - outputArtifactKey: out
            producerSubtask: stories
    tasks:
      stories:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-stories
        inputs:
          artifacts:
            evidence:
              componentInputArtifact: evidence
            gallery:
              componentInputArtifact: gallery
            project:
              componentInputArtifact: project
        taskInfo:
          name: stories
  inputDefinitions:
    artifacts:
      evidence:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      gallery:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      project:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
  outputDefinitions:
    artifacts:
      out:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
