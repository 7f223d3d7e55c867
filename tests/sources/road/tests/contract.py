import pytest


class Contract:
    def test_opens(self):
        assert self.works

    @pytest.mark.parametrize("lane", [1, 2])
    def test_lanes(self, lane):
        assert lane
