from facerec.ui.navigation import run_app

run_app()
