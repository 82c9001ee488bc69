"""The `keyphrase-hf` command: one file a subcommand, and the output writers."""
