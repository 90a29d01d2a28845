import sys

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # the current folder, where a learner's random.py would hide the real one
    from grader_cli.commands import main

    main()
