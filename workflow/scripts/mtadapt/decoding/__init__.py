"""The two engines that search for translations: CTranslate2, and one search in torch."""
