# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: gather
# Description: Copy upstream outputs into the directory that a stage reads.
# Inputs:
#    folder: str
#    part_1: system.Artifact
#    part_2: system.Artifact
#    part_3: system.Artifact
#    part_4: system.Artifact
#    part_5: system.Artifact
#    part_6: system.Artifact
#    part_7: system.Artifact
#    part_8: system.Artifact
# Outputs:
#    out: system.Artifact
components:
  comp-gather:
    executorLabel: exec-gather
    inputDefinitions:
      artifacts:
        part_1:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isOptional: true
        part_2:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isOptional: true
        part_3:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isOptional: true
        part_4:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isOptional: true
        part_5:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isOptional: true
        part_6:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isOptional: true
        part_7:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isOptional: true
        part_8:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        folder:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-gather:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - gather
        - --disable_artifact_previews
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef gather(\n    folder: str,\n    out: Output[Artifact],\n    part_1:\
          \ Input[Artifact] = None,\n    part_2: Input[Artifact] = None,\n    part_3:\
          \ Input[Artifact] = None,\n    part_4: Input[Artifact] = None,\n    part_5:\
          \ Input[Artifact] = None,\n    part_6: Input[Artifact] = None,\n    part_7:\
          \ Input[Artifact] = None,\n    part_8: Input[Artifact] = None,\n) -> None:\n\
          \    \"\"\"Copy upstream outputs into the directory that a stage reads.\"\
          \"\"\n    from plainwhy.kubeflow.tasks import gather_files\n\n    gather_files(\n\
          \        folder=folder,\n        out=out,\n        part_1=part_1,\n    \
          \    part_2=part_2,\n        part_3=part_3,\n        part_4=part_4,\n  \
          \      part_5=part_5,\n        part_6=part_6,\n        part_7=part_7,\n\
          \        part_8=part_8,\n    )\n\n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: gather
root:
  dag:
    outputs:
      artifacts:
        out:
          artifactSelectors:
          - outputArtifactKey: out
            producerSubtask: gather
    tasks:
      gather:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-gather
        inputs:
          artifacts:
            part_1:
              componentInputArtifact: part_1
            part_2:
              componentInputArtifact: part_2
            part_3:
              componentInputArtifact: part_3
            part_4:
              componentInputArtifact: part_4
            part_5:
              componentInputArtifact: part_5
            part_6:
              componentInputArtifact: part_6
            part_7:
              componentInputArtifact: part_7
            part_8:
              componentInputArtifact: part_8
          parameters:
            folder:
              componentInputParameter: folder
        taskInfo:
          name: gather
  inputDefinitions:
    artifacts:
      part_1:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
        isOptional: true
      part_2:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
        isOptional: true
      part_3:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
        isOptional: true
      part_4:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
        isOptional: true
      part_5:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
        isOptional: true
      part_6:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
        isOptional: true
      part_7:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
        isOptional: true
      part_8:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
        isOptional: true
    parameters:
      folder:
        parameterType: STRING
  outputDefinitions:
    artifacts:
      out:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
