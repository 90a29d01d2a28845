import pytest
import torch

from grader_cli.checks import TensorRules, expect_dropout


class TestRMSNorm(TensorRules):
    exercise = "RMSNorm"

    def examples(self, learner):
        yield learner.build(4)(torch.randn(2, 3, 4))

    @pytest.mark.parametrize("scale", [1.0, 0.01])
    def test_divides_by_the_root_mean_square(self, learner, scale):
        learner.agrees(learner.build(5)(scale * torch.randn(3, 5)))


class TestStack(TensorRules):
    exercise = "Stack"

    def examples(self, learner):
        yield learner.build(4)(torch.randn(3, 4))

    def test_runs_the_layers_in_order(self, learner):
        learner.agrees(learner.build(5, dropout=0.5)(torch.randn(3, 5)))

    def test_applies_dropout_in_training(self, learner):
        expect_dropout(learner, learner.build(8, dropout=0.25)(torch.randn(900, 8)), 0.25)
