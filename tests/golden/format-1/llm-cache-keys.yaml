plain:
  writer: local:HuggingFaceTB/SmolLM2-135M-Instruct
  revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
  request:
    messages:
    - role: system
      content: Write one sentence.
    - role: user
      content: "Fact: your account is \u201C\xFCberzogen\u201D"
    max_tokens: 64
    one_line: true
    draft: Your account is overdrawn.
  key: cc67f20f9cf1f973ecc27cb8b2a51da7b28e5daa76956d9284a9b0c6b193aee7
json_schema:
  writer: openai:test-model
  revision: https://llm.example/v1
  request:
    messages:
    - role: user
      content: Answer in JSON.
    max_tokens: 200
    json_schema:
      type: object
      properties:
        story:
          type: string
      required:
      - story
      additionalProperties: false
  key: 2bb0bec85198f5d67f337b05d5abaa0475e54a9ccf3f59f91e1f50b9c675a199
images:
  writer: openai:test-model
  revision: https://llm.example/v1 reasoning_effort=low
  request:
    messages:
    - role: user
      content: Describe the image.
    max_tokens: 100
    personal: true
    pictures:
    - data:image/png;base64,AAAA
    - data:image/png;base64,BBBB
  key: 85ed275950650874ca642506e03c34160466913d3adb9a374d5d2765477326ca
