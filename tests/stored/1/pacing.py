def wait():
    """@evidence later.md#pacing Sleeps between requests.
    @evidenceReview later.md#pacing #5081c382910c A sample of the format."""
