"""The GitHub Action: what each kind of event does. docs/action.md is its manual."""
