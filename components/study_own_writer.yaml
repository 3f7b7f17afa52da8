# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: study-own-writer
# Description: Try the production writer as explainer and as translator, on the project's model.
# Inputs:
#    background: system.Dataset
#    model: system.Model
#    phrasebook: system.Artifact
#    project: system.Artifact
#    references: system.Dataset
#    schema: system.Artifact
#    telling: system.Artifact
# Outputs:
#    replies: system.Dataset
#    scores: system.Artifact
components:
  comp-study-own-writer:
    executorLabel: exec-study-own-writer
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
        phrasebook:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        project:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        references:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        schema:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        telling:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
    outputDefinitions:
      artifacts:
        replies:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        scores:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-study-own-writer:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - study_own_writer
        - --disable_artifact_previews
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef study_own_writer(\n    project: Input[Artifact],\n    model:\
          \ Input[Model],\n    background: Input[Dataset],\n    schema: Input[Artifact],\n\
          \    references: Input[Dataset],\n    phrasebook: Input[Artifact],\n   \
          \ telling: Input[Artifact],\n    replies: Output[Dataset],\n    scores:\
          \ Output[Artifact],\n) -> None:\n    \"\"\"Try the production writer as\
          \ explainer and as translator, on the project's model.\"\"\"\n    from plainwhy.kubeflow.tasks\
          \ import run_stage\n\n    run_stage(\n        \"study-own-writer\",\n  \
          \      project,\n        model=model,\n        background=background,\n\
          \        schema=schema,\n        references=references,\n        phrasebook=phrasebook,\n\
          \        telling=telling,\n        replies=replies,\n        scores=scores,\n\
          \    )\n\n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: study-own-writer
root:
  dag:
    outputs:
      artifacts:
        replies:
          artifactSelectors:
          - outputArtifactKey: replies
            producerSubtask: study-own-writer
        scores:
          artifactSelectors:
          - outputArtifactKey: scores
            producerSubtask: study-own-writer
    tasks:
      study-own-writer:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-study-own-writer
        inputs:
          artifacts:
            background:
              componentInputArtifact: background
            model:
              componentInputArtifact: model
            phrasebook:
              componentInputArtifact: phrasebook
            project:
              componentInputArtifact: project
            references:
              componentInputArtifact: references
            schema:
              componentInputArtifact: schema
            telling:
              componentInputArtifact: telling
        taskInfo:
          name: study-own-writer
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
      phrasebook:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      project:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      references:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      schema:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      telling:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
  outputDefinitions:
    artifacts:
      replies:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      scores:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
