"""The Tetris Bot Protocol: tetris-bot-protocol/tbp-spec, with its randomizer extension."""
