from coursework.cli import main

main()
