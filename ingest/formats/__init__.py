"""One module per input format, with two functions of a `Document`.

`recognises` tells whether it looks like the format. It is cheap, and raises only past a limit.
`read` yields each run, followed by its results. A table can be of any size, and yields batches.
"""
