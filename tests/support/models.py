from judgments import FakeBackend


class FakeModels(FakeBackend):
    """Stands in for `LocalBackend`. `download` is called with the progress callback."""

    model = "fake"
    is_prepared = True

    def download(self, on_progress):
        on_progress(1)

    def prepare(self, on_progress):
        self.download(on_progress)
        self.is_prepared = True
