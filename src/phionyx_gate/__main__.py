from phionyx_gate.cli.main import main

main()
