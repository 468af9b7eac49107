from bayeslab.judge.grader import Grader as Paper

__all__ = ["Paper"]
