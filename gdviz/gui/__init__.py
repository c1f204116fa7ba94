"""The window. Widgets send intents to the store, and present its frozen state."""
