import pytest
from torch import randn, tensor

from grader_cli.checks import Call, TensorRules


class TestCentre(TensorRules):
    exercise = "centre"

    def examples(self, learner):
        yield Call(randn(3, 4))

    def test_subtracts_the_mean(self, learner):
        learner.agrees(Call(tensor([[1.0, 2, 6], [0, 4, 8]])))

    @pytest.mark.parametrize("shape", [(4, 5), (2, 3, 7)])
    def test_takes_any_shape(self, learner, shape):
        learner.agrees(Call(randn(shape)))

    def test_refuses_a_number(self, learner):
        learner.raises(ValueError, Call(tensor(1.0)), when="x has no axis")


class TestOuter:
    exercise = "outer"

    @pytest.mark.parametrize("sizes", [(4, 4), (6, 6)])
    def test_multiplies_each_by_each(self, learner, sizes):
        learner.agrees(Call(*map(randn, sizes)))


class TestCovariance:
    exercise = "covariance"

    @pytest.mark.parametrize("shape", [(2, 5), (3, 7)])
    def test_compares_centred_rows(self, learner, shape):
        learner.agrees(Call(randn(shape)))


class TestCube:
    exercise = "cube"

    def test_cubes(self, learner):
        learner.agrees(Call(randn(3)))
