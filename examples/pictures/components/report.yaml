# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: report
# Description: Write the report, whatever the verdict.
# Inputs:
#    gallery: system.Dataset
#    project: system.Artifact
#    skipped: system.Dataset
#    stories: system.Dataset
#    verdict: system.Artifact
# Outputs:
#    metrics: system.Metrics
#    page: system.HTML
components:
  comp-report:
    executorLabel: exec-report
    inputDefinitions:
      artifacts:
        gallery:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        project:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        skipped:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        stories:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        verdict:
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
          \    skipped: Input[Dataset],\n    gallery: Input[Dataset],\n    verdict:\
          \ Input[Artifact],\n    page: Output[HTML],\n    metrics: Output[Metrics],\n\
          ) -> None:\n    \"\"\"Write the report, whatever the verdict.\"\"\"\n  \
          \  from plainwhy.kubeflow.tasks import run_stage\n\n    run_stage(\n   \
          \     \"report\",\n        project,\n        stories=stories,\n        skipped=skipped,\n\
          \        gallery=gallery,\n        verdict=verdict,\n        page=page,\n\
          \        metrics=metrics,\n    )\n\n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: report
root:
  dag:
    outputs:
      artifacts:
        metrics:
          artifactSelectors:
          - outputArtifactKey: metrics
            producerSubtask: report
        page:
          artifactSelectors:
          - outputArtifactKey: page
            producerSubtask: report
    tasks:
      report:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-report
        inputs:
          artifacts:
            gallery:
              componentInputArtifact: gallery
            project:
              componentInputArtifact: project
            skipped:
              componentInputArtifact: skipped
            stories:
              componentInputArtifact: stories
            verdict:
              componentInputArtifact: verdict
        taskInfo:
          name: report
  inputDefinitions:
    artifacts:
      gallery:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      project:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      skipped:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      stories:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      verdict:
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
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
