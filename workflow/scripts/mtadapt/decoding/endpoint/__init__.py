"""Asking a server that speaks OpenAI's protocol, and keeping its answers."""
