"""Fine-tuning an in-process LLM with LoRA, on the prompts that the reasoner will put to it."""
