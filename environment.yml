# The versions behind the published results, as in results/paper/provenance.json. From this folder:
#   micromamba create -f environment.yml && micromamba activate eulac
name: eulac
channels: [conda-forge]
dependencies:
  - python=3.11
  - cxx-compiler  # libsvm-official builds from source
  - pip
  - pip:
      - libsvm-official==3.37.0; sys_platform != "darwin"
      - lightgbm==4.7.0
      - matplotlib==3.11.2
      - numba==0.68.1
      - numpy==2.4.6
      - pandas==2.3.3
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - snakemake==9.27.2
      # - torch==2.13.0  # for NRPR, the deep experiments and the next two lines
      # - sentence-transformers==6.3.0  # for the intent sets
      # - transformers==5.27.1  # for those and the photos
      - -e .[benchmark,test]
