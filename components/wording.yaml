# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: wording
# Description: Have the LLM draft a phrase for each feature, level and outcome, and check it.
# Inputs:
#    project: system.Artifact
#    schema: system.Artifact
# Outputs:
#    phrasebook: system.Artifact
#    tally: system.Artifact
components:
  comp-wording:
    executorLabel: exec-wording
    inputDefinitions:
      artifacts:
        project:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        schema:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
    outputDefinitions:
      artifacts:
        phrasebook:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        tally:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-wording:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - wording
        - --disable_artifact_previews
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef wording(\n    project: Input[Artifact],\n    schema: Input[Artifact],\n\
          \    phrasebook: Output[Artifact],\n    tally: Output[Artifact],\n) -> None:\n\
          \    \"\"\"Have the LLM draft a phrase for each feature, level and outcome,\
          \ and check it.\"\"\"\n    from plainwhy.kubeflow.tasks import run_stage\n\
          \n    run_stage(\"wording\", project, schema=schema, phrasebook=phrasebook,\
          \ tally=tally)\n\n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: wording
root:
  dag:
    outputs:
      artifacts:
        phrasebook:
          artifactSelectors:
          - outputArtifactKey: phrasebook
            producerSubtask: wording
        tally:
          artifactSelectors:
          - outputArtifactKey: tally
            producerSubtask: wording
    tasks:
      wording:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-wording
        inputs:
          artifacts:
            project:
              componentInputArtifact: project
            schema:
              componentInputArtifact: schema
        taskInfo:
          name: wording
  inputDefinitions:
    artifacts:
      project:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      schema:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
  outputDefinitions:
    artifacts:
      phrasebook:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      tally:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
