#!/usr/bin/env bash
# The recipe of the shipped weights. DATA holds train/ and dev/, each with a folder for every set.
#
#     benchmarks/train.sh DATA OUT
set -euo pipefail
mkdir -p "$2"
out=$(realpath "$2")
cd "$1/train"

longcheck train-reader ragtruth=3400 summedits=1000 factcg=250 expertqa=150 infotabs=300 vitaminc=500 fm2=500 \
    wice=120 scifact=80 check-covid=80 --constructed 1000 --out "$out/first.safetensors"
longcheck train-reader ragtruth=2900 summedits=1000 factcg=200 vitaminc=300 fm2=400 expertqa=100 \
    --constructed 1700 --seed 1 --start-from "$out/first.safetensors" --out "$out/reader.safetensors"
english=(--reader "$out/reader.safetensors" --calibrate-on ../dev/summedits --calibrate-on ../dev/factcheck-bench)
longcheck train ragtruth=700 summedits=300 infotabs=100 vitaminc=300 fm2=400 wice=64 scifact=48 check-covid=48 \
    "${english[@]}" --calibrate-on ../dev/ragtruth --calibrate-on ../dev/fm2 --out "$out/stacked.safetensors"
longcheck train ragtruth=150 vitaminc=100 fm2=200 "${english[@]}" --graph-encoder nested --out "$out/nested.safetensors"

nli=(--nli-model MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7)
longcheck train-reader ragtruth=800 summedits=250 vitaminc=500 fm2=300 --constructed 400 --chinese 1100 \
    "${nli[@]}" --out "$out/multilingual_first.safetensors"
longcheck train-reader ragtruth=350 summedits=100 vitaminc=200 fm2=150 --chinese 700 --seed 1 \
    "${nli[@]}" --start-from "$out/multilingual_first.safetensors" --out "$out/multilingual_reader.safetensors"
# Of RAGTruth, the shipped file was calibrated on the first 60 answers.
longcheck train ragtruth=250 summedits=120 vitaminc=300 fm2=200 --calibrate-on ../dev/chef --calibrate-on ../dev/ragtruth \
    "${nli[@]}" --rerank-model cross-encoder/mmarco-mMiniLMv2-L12-H384-v1 \
    --reader "$out/multilingual_reader.safetensors" --out "$out/multilingual.safetensors"

python -m longcheck.lab.kinds ragtruth summedits expertqa factcg fm2 wice
