from bayeslab.judge.grading import Replayed as Replayed
