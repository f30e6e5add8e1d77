availableModes: [hyperconverged-init, hyperconverged-join]
