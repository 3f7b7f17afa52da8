# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: baseline
# Description: Find the evidence for a sample of the background rows, to monitor batches against.
# Inputs:
#    background: system.Dataset
#    model: system.Model
#    project: system.Artifact
# Outputs:
#    baseline: system.Dataset
components:
  comp-baseline:
    executorLabel: exec-baseline
    inputDefinitions:
      artifacts:
        background:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        project:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
    outputDefinitions:
      artifacts:
        baseline:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-baseline:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - baseline
        - --disable_artifact_previews
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef baseline(\n    project: Input[Artifact],\n    model: Input[Model],\n\
          \    background: Input[Dataset],\n    baseline: Output[Dataset],\n) -> None:\n\
          \    \"\"\"Find the evidence for a sample of the background rows, to monitor\
          \ batches against.\"\"\"\n    from plainwhy.kubeflow.tasks import run_stage\n\
          \n    run_stage(\"baseline\", project, model=model, background=background,\
          \ baseline=baseline)\n\n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: baseline
root:
  dag:
    outputs:
      artifacts:
        baseline:
          artifactSelectors:
          - outputArtifactKey: baseline
            producerSubtask: baseline
    tasks:
      baseline:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-baseline
        inputs:
          artifacts:
            background:
              componentInputArtifact: background
            model:
              componentInputArtifact: model
            project:
              componentInputArtifact: project
        taskInfo:
          name: baseline
  inputDefinitions:
    artifacts:
      background:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      model:
        artifactType:
          schemaTitle: system.Model
          schemaVersion: 0.0.1
      project:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
  outputDefinitions:
    artifacts:
      baseline:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
