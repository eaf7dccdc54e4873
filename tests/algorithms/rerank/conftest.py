import pytest

from tests.algorithms.rerank.rlsim_support import FORMS, engine_for, opencl_name


@pytest.fixture(params=["opencl", "cpu"])
def device(request):
    return opencl_name() if request.param == "opencl" else "cpu"


@pytest.fixture(scope="module", params=["compiled", *FORMS])
def engine(request):
    return engine_for(request.param)
