# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: publish
# Description: Release the stories, if they are the ones that passed the gate.
# Inputs:
#    page: system.HTML
#    phrasebook: system.Artifact
#    project: system.Artifact
#    stories: system.Dataset
#    study: system.Artifact
#    verdict: system.Artifact
# Outputs:
#    out: system.Dataset
components:
  comp-publish:
    executorLabel: exec-publish
    inputDefinitions:
      artifacts:
        page:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
        phrasebook:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isOptional: true
        project:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        stories:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        study:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isOptional: true
        verdict:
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
    exec-publish:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - publish
        - --disable_artifact_previews
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef publish(\n    project: Input[Artifact],\n    stories: Input[Dataset],\n\
          \    verdict: Input[Artifact],\n    page: Input[HTML],\n    out: Output[Dataset],\n\
          \    study: Input[Artifact] = None,\n    phrasebook: Input[Artifact] = None,\n\
          ) -> None:\n    \"\"\"Release the stories, if they are the ones that passed\
          \ the gate.\"\"\"\n    from plainwhy.kubeflow.tasks import run_stage\n\n\
          \    run_stage(\n        \"publish\",\n        project,\n        stories=stories,\n\
          \        verdict=verdict,\n        page=page,\n        out=out,\n      \
          \  study=study,\n        phrasebook=phrasebook,\n    )\n\n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: publish
root:
  dag:
    outputs:
      artifacts:
        out:
          artifactSelectors:
          - outputArtifactKey: out
            producerSubtask: publish
    tasks:
      publish:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-publish
        inputs:
          artifacts:
            page:
              componentInputArtifact: page
            phrasebook:
              componentInputArtifact: phrasebook
            project:
              componentInputArtifact: project
            stories:
              componentInputArtifact: stories
            study:
              componentInputArtifact: study
            verdict:
              componentInputArtifact: verdict
        taskInfo:
          name: publish
  inputDefinitions:
    artifacts:
      page:
        artifactType:
          schemaTitle: system.HTML
          schemaVersion: 0.0.1
      phrasebook:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
        isOptional: true
      project:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      stories:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      study:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
        isOptional: true
      verdict:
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
