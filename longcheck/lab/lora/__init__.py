"""Fine-tuning an in-process LLM with LoRA, on the prompts that the agent will put to it."""
