models:
  strict: {model: "openai:gpt-6-luna", system: Be strict., body: {reasoning_effort: none}}
variants:
  terse: {advice: Answer at once., order: rotated}
