# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: evidence-merge
# Description: Merge the shard outputs of the evidence stage in row order.
# Inputs:
#    head: system.Dataset
#    parts: system.Dataset
#    project: system.Artifact
# Outputs:
#    evidence: system.Dataset
#    final_schema: system.Artifact
#    quality: system.Artifact
#    set_aside: system.Dataset
components:
  comp-evidence-merge:
    executorLabel: exec-evidence-merge
    inputDefinitions:
      artifacts:
        head:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        parts:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
        project:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
    outputDefinitions:
      artifacts:
        evidence:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        final_schema:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        quality:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        set_aside:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-evidence-merge:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - evidence_merge
        - --disable_artifact_previews
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef evidence_merge(\n    project: Input[Artifact],\n    head: Input[Dataset],\n\
          \    parts: Input[list[Dataset]],\n    evidence: Output[Dataset],\n    set_aside:\
          \ Output[Dataset],\n    quality: Output[Artifact],\n    final_schema: Output[Artifact],\n\
          ) -> None:\n    \"\"\"Merge the shard outputs of the evidence stage in row\
          \ order.\"\"\"\n    from plainwhy.kubeflow.tasks import merge_shards\n\n\
          \    merge_shards(\n        \"evidence\",\n        project,\n        head=head,\n\
          \        parts=parts,\n        evidence=evidence,\n        set_aside=set_aside,\n\
          \        quality=quality,\n        final_schema=final_schema,\n    )\n\n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: evidence-merge
root:
  dag:
    outputs:
      artifacts:
        evidence:
          artifactSelectors:
          - outputArtifactKey: evidence
            producerSubtask: evidence-merge
        final_schema:
          artifactSelectors:
          - outputArtifactKey: final_schema
            producerSubtask: evidence-merge
        quality:
          artifactSelectors:
          - outputArtifactKey: quality
            producerSubtask: evidence-merge
        set_aside:
          artifactSelectors:
          - outputArtifactKey: set_aside
            producerSubtask: evidence-merge
    tasks:
      evidence-merge:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-evidence-merge
        inputs:
          artifacts:
            head:
              componentInputArtifact: head
            parts:
              componentInputArtifact: parts
            project:
              componentInputArtifact: project
        taskInfo:
          name: evidence-merge
  inputDefinitions:
    artifacts:
      head:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      parts:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
        isArtifactList: true
      project:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
  outputDefinitions:
    artifacts:
      evidence:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      final_schema:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      quality:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      set_aside:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
