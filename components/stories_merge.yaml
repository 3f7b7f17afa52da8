# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
# PIPELINE DEFINITION
# Name: stories-merge
# Description: Merge the shard outputs of the stories stage in row order.
# Inputs:
#    head: system.Dataset
#    parts: system.Dataset
#    project: system.Artifact
# Outputs:
#    out: system.Dataset
#    tally: system.Artifact
#    telling: system.Artifact
components:
  comp-stories-merge:
    executorLabel: exec-stories-merge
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
    exec-stories-merge:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stories_merge
        - --disable_artifact_previews
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stories_merge(\n    project: Input[Artifact],\n    head: Input[Dataset],\n\
          \    parts: Input[list[Dataset]],\n    out: Output[Dataset],\n    telling:\
          \ Output[Artifact],\n    tally: Output[Artifact],\n) -> None:\n    \"\"\"\
          Merge the shard outputs of the stories stage in row order.\"\"\"\n    from\
          \ plainwhy.kubeflow.tasks import merge_shards\n\n    merge_shards(\"stories\"\
          , project, head=head, parts=parts, out=out, telling=telling, tally=tally)\n\
          \n"
        image: plainwhy:0.1.0
pipelineInfo:
  name: stories-merge
root:
  dag:
    outputs:
      artifacts:
        out:
          artifactSelectors:
          - outputArtifactKey: out
            producerSubtask: stories-merge
        tally:
          artifactSelectors:
          - outputArtifactKey: tally
            producerSubtask: stories-merge
        telling:
          artifactSelectors:
          - outputArtifactKey: telling
            producerSubtask: stories-merge
    tasks:
      stories-merge:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-stories-merge
        inputs:
          artifacts:
            head:
              componentInputArtifact: head
            parts:
              componentInputArtifact: parts
            project:
              componentInputArtifact: project
        taskInfo:
          name: stories-merge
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
