"""Download ORL and the three models if they are missing. Without a network their tests skip."""

from facerec.networks.assets import ORL, RESNET, SFACE, YUNET

if __name__ == "__main__":
    for asset in (ORL, YUNET, SFACE, RESNET):
        if not asset.obtain(download=True):
            print(f"Tests that need {asset.title} will be skipped. {asset.download_problem}")
