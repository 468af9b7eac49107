from bayeslab.commands import main

main()
