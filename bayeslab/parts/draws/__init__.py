"""The statistics of judging a sampler's draws. docs/posteriors.md has the method."""
