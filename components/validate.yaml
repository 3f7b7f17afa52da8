# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: validate
# Description: Measure the model's quality, drivers, explanations and groups, and judge them.
# Inputs:
#    background: system.Dataset
#    holdout: system.Dataset
#    model: system.Model
#    project: system.Artifact
# Outputs:
#    metrics: system.Metrics
#    page: system.HTML
#    validation: system.Artifact
components:
  comp-validate:
    executorLabel: exec-validate
    inputDefinitions:
      artifacts:
        background:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        holdout:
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
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        page:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
        validation:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-validate:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - validate
        - --disable_artifact_previews
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef validate(\n    project: Input[Artifact],\n    model: Input[Model],\n\
          \    background: Input[Dataset],\n    holdout: Input[Dataset],\n    page:\
          \ Output[HTML],\n    validation: Output[Artifact],\n    metrics: Output[Metrics],\n\
          ) -> None:\n    \"\"\"Measure the model's quality, drivers, explanations\
          \ and groups, and judge them.\"\"\"\n    from plainwhy.kubeflow.tasks import\
          \ run_stage\n\n    run_stage(\n        \"validate\",\n        project,\n\
          \        model=model,\n        background=background,\n        holdout=holdout,\n\
          \        page=page,\n        validation=validation,\n        metrics=metrics,\n\
          \    )\n\n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: validate
root:
  dag:
    outputs:
      artifacts:
        metrics:
          artifactSelectors:
          - outputArtifactKey: metrics
            producerSubtask: validate
        page:
          artifactSelectors:
          - outputArtifactKey: page
            producerSubtask: validate
        validation:
          artifactSelectors:
          - outputArtifactKey: validation
            producerSubtask: validate
    tasks:
      validate:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-validate
        inputs:
          artifacts:
            background:
              componentInputArtifact: background
            holdout:
              componentInputArtifact: holdout
            model:
              componentInputArtifact: model
            project:
              componentInputArtifact: project
        taskInfo:
          name: validate
  inputDefinitions:
    artifacts:
      background:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      holdout:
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
      metrics:
        artifactType:
          schemaTitle: system.Metrics
          schemaVersion: 0.0.1
      page:
        artifactType:
          schemaTitle: system.HTML
          schemaVersion: 0.0.1
      validation:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
