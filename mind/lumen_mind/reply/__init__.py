"""Writes the reply: lays out the prompt, runs the chat model and checks its words."""
