# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: report
# Description: Write the report, even if the gate failed.
# Inputs:
#    project: system.Artifact
#    quality: system.Artifact
#    schema: system.Artifact
#    set_aside: system.Dataset
#    stories: system.Dataset
#    stories_tally: system.Artifact
#    study: system.Artifact
#    telling: system.Artifact
#    verdict: system.Artifact
#    wording_tally: system.Artifact
# Outputs:
#    importance: system.Dataset
#    metrics: system.Metrics
#    page: system.HTML
#    scores: system.Dataset
components:
  comp-report:
    executorLabel: exec-report
    inputDefinitions:
      artifacts:
        project:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        quality:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        schema:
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
        stories_tally:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        study:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isOptional: true
        telling:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        verdict:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        wording_tally:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
    outputDefinitions:
      artifacts:
        importance:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        page:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
        scores:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-report:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - report
        - --disable_artifact_previews
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef report(\n    project: Input[Artifact],\n    stories: Input[Dataset],\n\
          \    verdict: Input[Artifact],\n    quality: Input[Artifact],\n    schema:\
          \ Input[Artifact],\n    set_aside: Input[Dataset],\n    telling: Input[Artifact],\n\
          \    wording_tally: Input[Artifact],\n    stories_tally: Input[Artifact],\n\
          \    page: Output[HTML],\n    metrics: Output[Metrics],\n    importance:\
          \ Output[Dataset],\n    scores: Output[Dataset],\n    study: Input[Artifact]\
          \ = None,\n) -> None:\n    \"\"\"Write the report, even if the gate failed.\"\
          \"\"\n    from plainwhy.kubeflow.tasks import run_stage\n\n    run_stage(\n\
          \        \"report\",\n        project,\n        stories=stories,\n     \
          \   verdict=verdict,\n        quality=quality,\n        schema=schema,\n\
          \        set_aside=set_aside,\n        telling=telling,\n        wording_tally=wording_tally,\n\
          \        stories_tally=stories_tally,\n        page=page,\n        metrics=metrics,\n\
          \        importance=importance,\n        scores=scores,\n        study=study,\n\
          \    )\n\n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: report
root:
  dag:
    outputs:
      artifacts:
        importance:
          artifactSelectors:
          - outputArtifactKey: importance
            producerSubtask: report
        metrics:
          artifactSelectors:
          - outputArtifactKey: metrics
            producerSubtask: report
        page:
          artifactSelectors:
          - outputArtifactKey: page
            producerSubtask: report
        scores:
          artifactSelectors:
          - outputArtifactKey: scores
            producerSubtask: report
    tasks:
      report:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-report
        inputs:
          artifacts:
            project:
              componentInputArtifact: project
            quality:
              componentInputArtifact: quality
            schema:
              componentInputArtifact: schema
            set_aside:
              componentInputArtifact: set_aside
            stories:
              componentInputArtifact: stories
            stories_tally:
              componentInputArtifact: stories_tally
            study:
              componentInputArtifact: study
            telling:
              componentInputArtifact: telling
            verdict:
              componentInputArtifact: verdict
            wording_tally:
              componentInputArtifact: wording_tally
        taskInfo:
          name: report
  inputDefinitions:
    artifacts:
      project:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      quality:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      schema:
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
      stories_tally:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      study:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
        isOptional: true
      telling:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      verdict:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      wording_tally:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
  outputDefinitions:
    artifacts:
      importance:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      metrics:
        artifactType:
          schemaTitle: system.Metrics
          schemaVersion: 0.0.1
      page:
        artifactType:
          schemaTitle: system.HTML
          schemaVersion: 0.0.1
      scores:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
