from flagpca.cli import main

main()
