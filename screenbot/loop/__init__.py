"""The one loop that live play and tests run: screen, tracker, pilot, keys."""
