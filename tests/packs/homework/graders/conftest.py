from bayeslab.judge.plugin import *  # noqa: F403
