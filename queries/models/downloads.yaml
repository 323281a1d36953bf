# Libraries that download a file and give its path.
packages: gdown, wget, pooch, kagglehub, wandb, cached_path, torchvision, basicsr, git, fsspec, smart_open

sources:
  - call: gdown.{download, cached_download, download_folder}, wget.download, cached_path.cached_path,
      basicsr.utils.download_util.load_file_from_url, kagglehub.{model, dataset, competition}_download,
      wandb.**.{use_artifact, artifact, Artifact}.**.download, wandb.**.use_model
    origin: download
    what: &download a downloaded file
    yields: path
  - call: pooch.{retrieve, {create, Pooch}.fetch}
    origin: download
    what: *download
    yields: path
    revision: arg(1, known_hash)
  - call: gdown.{download, cached_download, download_folder}
    origin: download
    what: *download
    into: arg(1, output)
    yields: path
  - call: wget.download
    origin: download
    what: *download
    into: arg(1, out)
    yields: path
  - call: torchvision.datasets.utils.{download_url, download_file_from_google_drive}
    origin: download
    what: *download
    into: arg(1, root)
    yields: path
  - call: torchvision.datasets.utils.download_and_extract_archive
    origin: download
    what: *download
    into: arg(1, download_root)
    yields: path
  - call: git.Repo.clone_from
    origin: download
    what: a file of a cloned repository
    into: arg(1, to_path)
    yields: path

passes:
  - call: "{fsspec, smart_open}.open, fsspec.filesystem.{open, cat, cat_file}"
    kind: opens
    from: arg(0, urlpath)
