"""Table migrations, analysis steps and published views, as SQL files."""
