# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: unpack
# Description: Decode the project archive embedded in the pipeline.
# Inputs:
#    packed: str
# Outputs:
#    project: system.Artifact
components:
  comp-unpack:
    executorLabel: exec-unpack
    inputDefinitions:
      parameters:
        packed:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        project:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-unpack:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - unpack
        - --disable_artifact_previews
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef unpack(packed: str, project: Output[Artifact]) -> None:\n   \
          \ \"\"\"Decode the project archive embedded in the pipeline.\"\"\"\n   \
          \ from plainwhy.kubeflow.tasks import unpack_project\n\n    unpack_project(packed=packed,\
          \ project=project)\n\n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: unpack
root:
  dag:
    outputs:
      artifacts:
        project:
          artifactSelectors:
          - outputArtifactKey: project
            producerSubtask: unpack
    tasks:
      unpack:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-unpack
        inputs:
          parameters:
            packed:
              componentInputParameter: packed
        taskInfo:
          name: unpack
  inputDefinitions:
    parameters:
      packed:
        parameterType: STRING
  outputDefinitions:
    artifacts:
      project:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
