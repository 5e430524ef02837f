"""From a state or a run to matplotlib artists and panels of text. No widgets."""
