# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: gate
# Description: Judge the writer and the stories with Great Expectations.
# Inputs:
#    project: system.Artifact
#    set_aside: system.Dataset
#    stories: system.Dataset
#    telling: system.Artifact
# Outputs:
#    verdict: system.Artifact
components:
  comp-gate:
    executorLabel: exec-gate
    inputDefinitions:
      artifacts:
        project:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        set_aside:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        stories:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        telling:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
    outputDefinitions:
      artifacts:
        verdict:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-gate:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - gate
        - --disable_artifact_previews
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef gate(\n    project: Input[Artifact],\n    stories: Input[Dataset],\n\
          \    telling: Input[Artifact],\n    set_aside: Input[Dataset],\n    verdict:\
          \ Output[Artifact],\n) -> None:\n    \"\"\"Judge the writer and the stories\
          \ with Great Expectations.\"\"\"\n    from plainwhy.kubeflow.tasks import\
          \ run_stage\n\n    run_stage(\"gate\", project, stories=stories, telling=telling,\
          \ set_aside=set_aside, verdict=verdict)\n\n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: gate
root:
  dag:
    outputs:
      artifacts:
        verdict:
          artifactSelectors:
          - outputArtifactKey: verdict
            producerSubtask: gate
    tasks:
      gate:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-gate
        inputs:
          artifacts:
            project:
              componentInputArtifact: project
            set_aside:
              componentInputArtifact: set_aside
            stories:
              componentInputArtifact: stories
            telling:
              componentInputArtifact: telling
        taskInfo:
          name: gate
  inputDefinitions:
    artifacts:
      project:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      set_aside:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      stories:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      telling:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
  outputDefinitions:
    artifacts:
      verdict:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
