"""Download ORL and the two models if they are missing. Without a network their tests skip."""

from facerec.assets import ORL, RESNET, YUNET

if __name__ == "__main__":
    for asset in (ORL, YUNET, RESNET):
        if not asset.obtain(download=True):
            print(f"Tests that need {asset.title} will be skipped. {asset.download_problem}")
