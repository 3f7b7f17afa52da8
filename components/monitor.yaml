# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: monitor
# Description: Compare the batch with the baseline, and add it to the history.
# Inputs:
#    baseline: system.Dataset
#    evidence: system.Dataset
#    project: system.Artifact
#    schema: system.Artifact
#    set_aside: system.Dataset
# Outputs:
#    drift: system.Artifact
#    page: system.HTML
#    plot: system.Dataset
components:
  comp-monitor:
    executorLabel: exec-monitor
    inputDefinitions:
      artifacts:
        baseline:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        evidence:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        project:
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
    outputDefinitions:
      artifacts:
        drift:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        page:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
        plot:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-monitor:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - monitor
        - --disable_artifact_previews
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef monitor(\n    project: Input[Artifact],\n    baseline: Input[Dataset],\n\
          \    evidence: Input[Dataset],\n    set_aside: Input[Dataset],\n    schema:\
          \ Input[Artifact],\n    page: Output[HTML],\n    drift: Output[Artifact],\n\
          \    plot: Output[Dataset],\n) -> None:\n    \"\"\"Compare the batch with\
          \ the baseline, and add it to the history.\"\"\"\n    from plainwhy.kubeflow.tasks\
          \ import run_stage\n\n    run_stage(\n        \"monitor\",\n        project,\n\
          \        baseline=baseline,\n        evidence=evidence,\n        set_aside=set_aside,\n\
          \        schema=schema,\n        page=page,\n        drift=drift,\n    \
          \    plot=plot,\n    )\n\n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: monitor
root:
  dag:
    outputs:
      artifacts:
        drift:
          artifactSelectors:
          - outputArtifactKey: drift
            producerSubtask: monitor
        page:
          artifactSelectors:
          - outputArtifactKey: page
            producerSubtask: monitor
        plot:
          artifactSelectors:
          - outputArtifactKey: plot
            producerSubtask: monitor
    tasks:
      monitor:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-monitor
        inputs:
          artifacts:
            baseline:
              componentInputArtifact: baseline
            evidence:
              componentInputArtifact: evidence
            project:
              componentInputArtifact: project
            schema:
              componentInputArtifact: schema
            set_aside:
              componentInputArtifact: set_aside
        taskInfo:
          name: monitor
  inputDefinitions:
    artifacts:
      baseline:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      evidence:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      project:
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
  outputDefinitions:
    artifacts:
      drift:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      page:
        artifactType:
          schemaTitle: system.HTML
          schemaVersion: 0.0.1
      plot:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
