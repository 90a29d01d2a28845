from grader_cli.commands import main

main()
