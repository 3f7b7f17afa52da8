# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: stories
# Description: Compose each story, and read it back against its evidence.
# Inputs:
#    evidence: system.Dataset
#    phrasebook: system.Artifact
#    project: system.Artifact
#    schema: system.Artifact
# Outputs:
#    out: system.Dataset
#    tally: system.Artifact
#    telling: system.Artifact
components:
  comp-stories:
    executorLabel: exec-stories
    inputDefinitions:
      artifacts:
        evidence:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        phrasebook:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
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
        out:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        tally:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        telling:
          artifactType:
            schemaTitle: system.Artifact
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
          \ *\n\ndef stories(\n    project: Input[Artifact],\n    evidence: Input[Dataset],\n\
          \    schema: Input[Artifact],\n    phrasebook: Input[Artifact],\n    out:\
          \ Output[Dataset],\n    telling: Output[Artifact],\n    tally: Output[Artifact],\n\
          ) -> None:\n    \"\"\"Compose each story, and read it back against its evidence.\"\
          \"\"\n    from plainwhy.kubeflow.tasks import run_stage\n\n    run_stage(\n\
          \        \"stories\",\n        project,\n        evidence=evidence,\n  \
          \      schema=schema,\n        phrasebook=phrasebook,\n        out=out,\n\
          \        telling=telling,\n        tally=tally,\n    )\n\n"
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
        tally:
          artifactSelectors:
          - outputArtifactKey: tally
            producerSubtask: stories
        telling:
          artifactSelectors:
          - outputArtifactKey: telling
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
            phrasebook:
              componentInputArtifact: phrasebook
            project:
              componentInputArtifact: project
            schema:
              componentInputArtifact: schema
        taskInfo:
          name: stories
  inputDefinitions:
    artifacts:
      evidence:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      phrasebook:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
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
      out:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      tally:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      telling:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
